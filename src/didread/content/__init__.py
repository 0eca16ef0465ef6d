"""Bytes to a page or a failure (`parsing`), and views of a page. Nothing here does I/O."""
