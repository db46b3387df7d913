@tool
class_name AlarmPing
extends VisiblePing
## Someone has set off the tripwire.
