"""Certify that a task tells right from wrong."""

from causalverify.verify.audit.certificate import Certificate, audit_task, audit_tasks

__all__ = ["Certificate", "audit_task", "audit_tasks"]
