"""Random branches, loops and jumps. Subclasses fill them, by `simple_statement` and `collective`."""

from collections import namedtuple

import numpy as np
from expressions import apply
from machine import Statement, sequence

# `together`: the whole group gets here, so there may be a barrier.
# `jumps`: labels that single items may go to.
Place = namedtuple("Place", "depth together jumps")


class ControlFlow:
    def label(self):
        self.labels += 1
        return f"label{self.labels}"

    def block(self, place, count=None):
        return sequence([self.statement(place) for _ in range(count or self.random.randint(1, 3))])

    def statement(self, place):
        if place.depth > 0 and self.random.random() < self.branchiness:
            inner = place._replace(depth=place.depth - 1)
            return self.random.choice(
                [self.branch, self.branch, self.loop, self.loop, self.skip, self.switch]
            )(inner)
        return self.simple_statement(place)

    @staticmethod
    def jump(label, condition):
        def run(m, mask):
            taken = mask & (condition.value(m) != 0)
            m.jump(label, taken)
            return mask & ~taken

        return Statement(f"if ({condition.text}) goto {label};", run)

    @staticmethod
    def leave(label):
        def run(m, mask):
            m.jump(label, mask)
            return np.zeros_like(mask)

        return Statement(f"goto {label};", run)

    def branch(self, place):
        uniform = self.random.random() < 0.4
        condition = self.make.condition(uniform)
        inner = place._replace(together=place.together and uniform)
        first, second = self.block(inner), self.block(inner) if self.random.random() < 0.5 else sequence([])
        if place.jumps and self.random.random() < 0.2:
            first = sequence([first, self.leave(self.random.choice(place.jumps))])
        return self.either(condition, first, second)

    @staticmethod
    def either(condition, first, second):
        def run(m, mask):
            taken = condition.value(m) != 0
            return first.run(m, mask & taken) | second.run(m, mask & ~taken)

        return Statement(f"if ({condition.text}) {{\n{first.text}\n}} else {{\n{second.text}\n}}", run)

    def switch(self, place):
        selector, label = apply("{} % 5", lambda a: a % 5, self.make.any(1)), self.label()
        cases = [
            self.block(place._replace(together=False, jumps=[*place.jumps, label, label])) for _ in range(3)
        ]

        def run(m, mask):
            chosen, falling = selector.value(m), np.zeros_like(mask)
            for number, case in enumerate(cases):
                falling = case.run(m, falling | (mask & (chosen == number)))
            return m.arrive(label, falling | (mask & (chosen >= len(cases))))

        text = "".join(f"case {number}:;\n{case.text}\n" for number, case in enumerate(cases))
        return Statement(f"switch ({selector.text}) {{\n{text}}}\n{label}:;", run)

    def skip(self, place):
        label = self.label()
        body = self.block(place._replace(together=False, jumps=[*place.jumps, label, label]), 3)
        return Statement(
            f"{{\n{body.text}\n}}\n{label}:;", lambda m, mask: m.arrive(label, body.run(m, mask))
        )

    def loop(self, place):
        counter, again, done = self.label() + "_i", self.label(), self.label()
        uniform = self.random.random() < 0.6
        limit = 20 if place.depth == 0 else 5
        bound = apply(
            f"{{}} % {limit}", lambda a: a % limit, self.make.uniform() if uniform else self.make.any(1)
        )
        together = place.together and uniform and self.random.random() < 0.7
        self.make.counters.append(counter)
        body = self.block(
            Place(place.depth, together, place.jumps + ([] if together else [again, done, done]))
        )
        if self.random.random() < 0.3:
            body = sequence([body, self.jump(done, self.make.condition(together))])
        if self.sub_group_size and not together:  # it sees only the items that leave in this iteration
            last = sequence([self.collective(), self.leave(done)])
            body = sequence([body, self.either(self.make.condition(), last, sequence([]))])
        self.make.counters.pop()

        def run(m, mask):
            trips, left, step = bound.value(m), np.zeros_like(mask), 0
            while mask.any():
                left, mask = left | (mask & (step >= trips)), mask & (step < trips)
                m.names[counter] = m.everywhere(step)
                mask, step = m.arrive(again, body.run(m, mask)), step + 1
            return m.arrive(done, left)

        return Statement(
            f"for (uint {counter} = 0, {counter}_end = {bound.text};"
            f" {counter} < {counter}_end; {counter}++) {{\n"
            f"{body.text}\n{again}:;\n}}\n{done}:;",
            run,
        )
