; `pub` is a sibling of the declaration that it marks, so each pattern needs `@whole_line`.
[(line_comment) (doc_comment) (container_doc_comment)] @comment
[(STRINGLITERALSINGLE) (LINESTRING)] @string
(Decl (VarDecl (ErrorUnionExpr (SuffixExpr . (BUILTINIDENTIFIER) @_f (#eq? @_f "@import"))))) @import
(TestDecl (Block) @body) @block.generic_block @tag.test

; A type is the value of a constant.
(VarDecl (IDENTIFIER) @name @whole_line "=" . (ErrorUnionExpr (SuffixExpr .
  [(ContainerDecl "{" @body) (ErrorSetDecl "{" @body)] @_type .))
  (#match? @_type "^(enum|error)")) @definition.enum
(VarDecl (IDENTIFIER) @name @whole_line "=" . (ErrorUnionExpr (SuffixExpr .
  (ContainerDecl "{" @body) .)) . ";") @definition.struct
; A generic type is a function that returns a struct, and goes by that function's name.
; With node types in place of the wildcards, this pattern takes minutes to compile.
(Decl (FnProto function: (_) @name @whole_line)
  (_ (_ (_ "return" . (_ (_ . (ContainerDecl) .)) .))) @body) @definition.struct

(Decl (FnProto function: (_) @name @whole_line) (Block)? @body) @definition.function
(Decl (VarDecl (IDENTIFIER) @name @whole_line) @_text
  (#not-match? @_text "^[^=]*=\\s*@(import|This)\\(")) @definition.constant

(ContainerField) @field
(ErrorSetDecl (IDENTIFIER) @field)
