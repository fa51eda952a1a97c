"""Election folders and official files, in and out."""
