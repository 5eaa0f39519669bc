"""What leaves the staff's hands: the students' handout and the readers' book."""
