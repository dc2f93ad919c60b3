# The job server's settings, unless --flink_conf_dir or FLINK_CONF_DIR names others.

# Flink restarts no batch job unless it is told to, and on Flink 1.x Beam's own retry options
# apply only to streams.
restart-strategy.type: fixed-delay
restart-strategy.fixed-delay.attempts: 5
restart-strategy.fixed-delay.delay: 10 s

# For the Flink that the job server embeds.
jobmanager.bind-host: localhost
taskmanager.bind-host: localhost
rest.bind-address: localhost
