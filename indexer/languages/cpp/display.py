from ..c.display import is_private_to_file as is_private_to_file
