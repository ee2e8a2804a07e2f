"""Typed messages between the hub, its clients and its programs."""
