"""Measuring a model on labelled clips, as it is served: through ONNX Runtime, without torch."""
