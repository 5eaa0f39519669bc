from backtrail_course.exercise import Exercise


class Link:
    __slots__ = ("before", "next", "val")

    def __init__(self, x, next=None):
        self.val, self.next, self.before = x, next, None
        if next:
            next.before = self


def reverse_links(head):
    """Reverse a doubly linked list by changing its links, and return the new head."""
    if head is None:
        return None
    head.next, head.before = head.before, head.next
    return reverse_links(head.before) if head.before else head


def linked(values):
    head = None
    for value in values:
        head = Link(value, head)
    return head


def inputs(rng):
    for size in [0, 1, 2, 3, 5, 2000]:
        yield linked(rng.choices(range(9), k=size))


EXERCISE = Exercise(
    solver=reverse_links, contract="value", inputs=inputs, given=["Link"], may_change_input=True
)
