"""People, hand-ins, teams, deadlines and marks. Nothing here knows an LMS or its files."""
