"""Index, class figures, buckets and alerts. Values in, values out; time is an argument."""
