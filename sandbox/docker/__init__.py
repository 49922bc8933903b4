"""The Docker back end. Its side on the host uses nothing of Linux."""
