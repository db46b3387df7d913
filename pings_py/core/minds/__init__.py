"""What characters believe: traces that senses raise, stages that wind down, and reports."""
