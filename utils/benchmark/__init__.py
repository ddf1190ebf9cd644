"""The measurements that utils/bench makes."""
