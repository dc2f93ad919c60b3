"""What DirectRunner, Flink and Dataflow each need."""
