COMMENT_MARK = "# "
CONSTRUCTOR = "initialize"
