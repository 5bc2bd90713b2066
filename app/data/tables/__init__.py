"""The user's own tables: from a file's bytes to the arrays that a network trains on.

bytes → `text` or `workbook` → `layout` → `body` → `parsing` → `columns` → `roles` → `recipe`
"""
