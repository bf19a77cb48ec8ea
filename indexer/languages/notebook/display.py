COMMENT_MARK = "# "
CONSTRUCTOR = "__init__"
