"""The window, its menus and dialogs, and the commands that join the other parts."""
