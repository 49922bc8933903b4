"""The confined side of every back end. It uses the standard library alone and never imports causalverify.

- Interpreters take warm-up steps and fork the scripts. They never see a script, a data file or an output, because a
  fork inherits their memory.
- Supervisors take one job at a time, make a cell for each run and watch it.
- A cell is a `Container` of namespaces or, under Landlock and Docker, a `Group` of processes with a folder.
"""
