"""The job: list the input, compare it with the ledger, and extract what is new, in waves.

listing -> plan -> intake -> local | cluster -> write -> publish -> report
"""
