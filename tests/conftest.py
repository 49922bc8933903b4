import os

# Tests use only an engine that was named for them, since they build images and kill containers.
os.environ.setdefault("DOCKER_HOST", "unix:///nonexistent/set-DOCKER_HOST-to-test-docker.sock")
