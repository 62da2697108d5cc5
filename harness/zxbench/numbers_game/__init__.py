"""The numbers game as a workload: the only part of the bench that knows it."""
