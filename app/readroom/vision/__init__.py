"""Bytes in, Reading out: OpenCV and ONNX Runtime, and no Flask, SQL or torch."""

import os

# ONNX Runtime reads this when it is imported, and reports to its makers without it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
