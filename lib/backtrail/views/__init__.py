"""What a notebook shows: reports, the player, boards and plots."""
