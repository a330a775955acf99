"""The rules of a room of people with phones. They know neither Qt nor HTTP."""
