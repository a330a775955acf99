"""The front end for phones: the only web server. It is imported when a room is opened."""
