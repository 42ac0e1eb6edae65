"""Random branches, loops and jumps. Subclasses fill them, by `simple_statement` and `collective`."""

from collections import namedtuple

import numpy as np
from expressions import apply
from machine import Statement, either, sequence

# `together`: the whole group gets here, so there may be a barrier.
# `jumps`: labels that single items may go to.
Place = namedtuple("Place", "depth together jumps")


class ControlFlow:
    innermost_trips = 20

    def label(self):
        return self.unit.name("label")

    def block(self, place, count=None):
        count = count or self.random.randint(1, 3 if self.budget > 0 else 1)
        return sequence([self.statement(place) for _ in range(count)])

    def statement(self, place):
        """Once `budget` statements are written, the open blocks end soon."""
        self.budget -= 1
        if place.depth == 0 or self.budget < 0 or self.random.random() >= self.branchiness:
            return self.simple_statement(place)
        kinds = [self.branch, self.branch, self.loop, self.loop, self.skip, self.switch]
        kinds += [self.key_by_key] * bool(self.sub_group_size)
        statement = self.random.choice(kinds)(place._replace(depth=place.depth - 1))
        if "macros" in self.unit.features and self.random.random() < 0.3:
            name = self.unit.name("MACRO")
            self.unit.define(f"#define {name} " + statement.text.replace("\n", " \\\n"))
            return statement._replace(text=name)
        return statement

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
        return either(condition, first, second)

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

    def key_by_key(self, place):
        """The items of a sub-group that share a key make the call together."""
        key, call = apply("{} % 3", lambda a: a % 3, self.make.any(1)), self.collective()

        def run(m, mask):
            keys = key.value(m)
            for each in range(3):
                call.run(m, mask & (keys == each))
            return mask

        return Statement(
            f"for (uint key = {key.text};;) {{\n"
            f"if (key != sub_group_broadcast_first(key)) continue;\n{call.text}\nbreak;\n}}",
            run,
        )

    def loop(self, place):
        counter, again, done = self.label() + "_i", self.label(), self.label()
        uniform = self.random.random() < 0.6
        limit = self.innermost_trips if place.depth == 0 else 5
        bound = apply(
            f"{{}} % {limit}", lambda a: a % limit, self.make.uniform() if uniform else self.make.any(1)
        )
        together = place.together and uniform and self.random.random() < 0.7
        self.make.counters.append(counter)
        body = self.block(
            Place(place.depth, together, place.jumps + ([] if together else [again, done, done]))
        )
        by_goto = not self.sub_group_size and self.random.random() < 0.15
        leave = self.leave(done)
        if not by_goto and self.random.random() < 0.6:
            leave = leave._replace(text="break;")
        if self.random.random() < 0.3:
            body = sequence([body, either(self.make.condition(together), leave, sequence([]))])
        if self.sub_group_size and not together:  # it sees only the items that leave in this iteration
            last = sequence([self.collective(), leave])
            body = sequence([body, either(self.make.condition(), last, sequence([]))])
        self.make.counters.pop()

        def run(m, mask):
            trips, left, step = bound.value(m), np.zeros_like(mask), 0
            while mask.any():
                left, mask = left | (mask & (step >= trips)), mask & (step < trips)
                m.names[counter] = m.everywhere(step)
                mask, step = m.arrive(again, body.run(m, mask)), step + 1
            return m.arrive(done, left)

        first, test = f"uint {counter} = 0, {counter}_end = {bound.text};", f"{counter} < {counter}_end"
        text = f"{{\n{body.text}\n{again}:;\n}}"
        if by_goto:
            top = self.label()
            text = f"{{ {first}\n{top}: if ({test}) {{ {text} {counter}++; goto {top}; }} }}"
        elif "macros" in self.unit.features and self.random.random() < 0.3:
            self.unit.define("#define REPEAT(i, n) for (uint i = 0, i##_end = n; i < i##_end; i++)")
            text = f"REPEAT({counter}, {bound.text}) {text}"
        else:
            text = f"for ({first} {test}; {counter}++) {text}"
        return Statement(f"{text}\n{done}:;", run)
