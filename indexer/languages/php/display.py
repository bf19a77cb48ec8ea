CONSTRUCTOR = "__construct"
