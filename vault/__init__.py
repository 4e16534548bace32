"""Which placeholder stands for which entity in which conversation, stored encrypted."""
