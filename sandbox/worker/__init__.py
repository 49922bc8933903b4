"""The confined side of the namespaces back end. It uses the standard library alone and never imports causalverify.

Three kinds of process, all inside one outer set of namespaces that shows only the runtime:

- interpreters take warm-up steps and fork the scripts. They never see a script, a data file or an output, because a
  fork inherits their memory;
- supervisors take one job at a time, make a container for each run and watch it;
- a container's init is a fork of a supervisor, which is small, so each run costs one large fork and not two.
"""
