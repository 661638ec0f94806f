"""The STOP-SYM study: its cells, their runs, and tables and plots of what has finished."""
