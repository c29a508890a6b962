"""Many reports at once, on this process, local workers or a Dask cluster. Only the coordinator publishes."""
