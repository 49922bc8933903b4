import os
import signal

# Tests use only an engine that was named for them, since they build images and kill containers.
os.environ.setdefault("DOCKER_HOST", "unix:///nonexistent/set-DOCKER_HOST-to-test-docker.sock")
# A test runner in the background may have been told to ignore Ctrl-C, and children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
