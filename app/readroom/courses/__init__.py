"""Courses, and the link by which learners reach one."""
