"""Playing a real or simulated day at speed, for demos and rehearsals."""
