# The job server's settings, unless --flink_conf_dir or FLINK_CONF_DIR names others.

# Flink restarts no batch job unless it is told to. A 1.x cluster takes this from its own settings
# only, and ignores Beam's retry options too.
restart-strategy.type: fixed-delay
restart-strategy.fixed-delay.attempts: 10
restart-strategy.fixed-delay.delay: 10 s

# For the Flink that the job server embeds.
jobmanager.bind-host: localhost
taskmanager.bind-host: localhost
rest.bind-address: localhost
