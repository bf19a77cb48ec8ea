; Names and expressions. The grammar lays `a.b.c()` out flat, as `a`, `.b` and `.c()`.
; Wildcards stand for `BinaryExpr` and for statements, whose names make a pattern slow to compile.
(SuffixExpr variable_type_function: (IDENTIFIER) @name)
(SuffixExpr (_) @inner .) @same
(ErrorUnionExpr (_) @inner .) @same
(FieldOrFnCall field_access: (_) @property) @member.suffix
(SuffixExpr (_) @receiver . (FieldOrFnCall function_call: (_) @property @callee) @call)
(SuffixExpr (FnCallArguments) @call.suffix)
(SuffixOp [".?" ".*" ".."]) @same.suffix
(SuffixOp "[" . (_) . "]") @element.suffix
(GroupedExpr (_) @inner .) @same
(UnaryExpr operator: (PrefixOp ["try" "&"]) left: (_) @inner) @same
(_ . (_) @inner . (BitwiseOp ["catch" "orelse"])) @same
(ParamType (_) @inner .) @same
(ParamType (PrefixTypeOp [(SliceTypeStart) (ArrayTypeStart)]) (ErrorUnionExpr) @inner) @many
(SuffixExpr (BUILTINIDENTIFIER) @_f . (FnCallArguments) @self.type (#eq? @_f "@This"))
(SuffixExpr (BUILTINIDENTIFIER) @_f . (FnCallArguments (_ (_ (STRINGLITERALSINGLE) @module))) @require
  (#eq? @_f "@import"))

; Scopes
[(Block) (IfStatement) (IfExpr) (ForStatement) (ForExpr) (WhileStatement) (WhileExpr) (SwitchProng)] @scope.block
[(TestDecl) (FnProto !function)] @scope.function
(Decl (FnProto function: (_) @definition (ErrorUnionExpr) @type .)) @scope.function

; Variables
(ParamDecl parameter: (_) @variable (ParamType) @type)
(VarDecl (IDENTIFIER) @variable)
(VarDecl (IDENTIFIER) @variable "=" . (_) @value . ";")
(VarDecl (IDENTIFIER) @variable "=" . (_) @type . (InitList))
(VarDecl (IDENTIFIER) @variable (ErrorUnionExpr) @type . "=")
(ContainerField field_member: (_) @field ":" . (PrefixTypeOp)* . (ErrorUnionExpr) @type)
(_ variable: (IDENTIFIER) @variable)
(_ (_) @value . (PtrPayload variable: (_) @variable))
(ForPrefix (ForArgumentsList . (ForItem . (_) @each)) (PtrListPayload . (IDENTIFIER) @variable))
(Decl "usingnamespace" (_ (_ (FnCallArguments (_ (_ (STRINGLITERALSINGLE) @module))) .))) @export.all

(VarDecl (IDENTIFIER) @definition "=" . (ErrorUnionExpr (SuffixExpr . (ContainerDecl) .)) . ";") @scope.type
(Decl (FnProto function: (_) @definition) (_ (_ (_ "return" . (_ (_ . (ContainerDecl) .)) .)))) @scope.type
