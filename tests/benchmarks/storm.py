"""The workloads on chains and best play in Storm's exact mode, each as a PRISM program."""

import tempfile
from pathlib import Path

import stormpy


def solve(program, questions, solver, *, symbolic=False, method=None):
    """A `method` of finding best play makes the program a decision process."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.prism"
        path.write_text(("mdp\n" if method else "dtmc\n") + "const double p;\n" * symbolic + program)
        parsed = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties(questions, parsed)
    model = stormpy.build_model[stormpy.RationalFunction if symbolic else stormpy.Rational](parsed, properties)
    environment = stormpy.environments.exact()
    environment.solver().set_linear_equation_solver_type(getattr(stormpy.environments.EquationSolverType, solver))
    if method:
        environment.solver().min_max().method = getattr(stormpy.environments.MinMaxMethod, method)
    results = (
        stormpy.model_checking(model, each, only_initial_states=True, environment=environment) for each in properties
    )
    return [result.get_value(model.initial_states[0]) for result in results]


def _ruin(goal, chance, solver):
    program = f"""
    module ruin
      x : [0..{goal}] init {goal // 2};
      [] x>0 & x<{goal} -> {chance} : (x'=x+1) + (1-{chance}) : (x'=x-1);
    endmodule
    rewards true : 1; endrewards"""
    return solve(program, f"P=? [F x={goal}]; R=? [F x=0 | x={goal}]", solver, symbolic=chance == "p")


def ruin(solver):
    return _ruin(10_000, "18/37", solver)


def symbolic_ruin(solver):
    return _ruin(100, "p", solver)


def tennis(solver):
    def point(own, other):
        game = f"(p{own}+1>=needed & p{own}>p{other})"
        won_set = f"({game} & (g{own}=6 | (g{own}=5 & g{other}<5)))"
        level = f"(p{own}+1=needed & p{other}=needed)"
        return (
            f"(p{own}'={game} ? 0 : ({level} ? p{own} : p{own}+1))"
            f" & (p{other}'={game} ? 0 : ({level} ? p{other}-1 : p{other}))"
            f" & (g{own}'={won_set} ? 0 : ({game} ? g{own}+1 : g{own})) & (g{other}'={won_set} ? 0 : g{other})"
            f" & (s{own}'={won_set} ? s{own}+1 : s{own})"
        )

    program = f"""
    formula needed = (ga=6 & gb=6) ? 7 : 4;
    module tennis
      sa : [0..2]; sb : [0..2]; ga : [0..6]; gb : [0..6]; pa : [0..7]; pb : [0..7];
      [] sa<2 & sb<2 -> p : {point("a", "b")} + (1-p) : {point("b", "a")};
    endmodule"""
    return solve(program, "P=? [F sa=2]", solver, symbolic=True)


def grid(solver):
    program = """
    module grid
      x : [-1..30] init 15; y : [-1..30] init 15;
      [] x>=0 & x<30 & y>=0 & y<30 -> 3/10 : (x'=x+1) + 1/5 : (x'=x-1) + 1/3 : (y'=y+1) + 1/6 : (y'=y-1);
    endmodule"""
    return solve(program, "P=? [F x=30]", solver)


def coupons(solver):
    items = range(1, 13)
    program = f"""
    module coupons
      {" ".join(f"c{k} : bool;" for k in items)}
      [] true -> {" + ".join(f"{k}/78 : (c{k}'=true)" for k in items)};
    endmodule
    rewards true : 1; endrewards"""
    return solve(program, f"R=? [F {' & '.join(f'c{k}' for k in items)}]", solver)


def pity(solver):
    program = """
    formula hit = 6/1000 + 6/100*max(since-72, 0);
    module pity
      got : [0..7]; sure : bool; since : [0..89];
      [] got<7 & since<89 & sure -> hit : (got'=got+1)&(sure'=false)&(since'=0) + (1-hit) : (since'=since+1);
      [] got<7 & since<89 & !sure -> hit/2 : (got'=got+1)&(since'=0) + hit/2 : (sure'=true)&(since'=0)
        + (1-hit) : (since'=since+1);
      [] got<7 & since=89 & sure -> (got'=got+1)&(sure'=false)&(since'=0);
      [] got<7 & since=89 & !sure -> 1/2 : (got'=got+1)&(since'=0) + 1/2 : (sure'=true)&(since'=0);
    endmodule
    rewards true : 1; endrewards"""
    return solve(program, "R=? [F got=7]", solver)


def pig(method, solver, goal=200):
    def thrown(face):
        ends = f"score+total+{face}>={goal}"
        return f"1/6 : (score'={ends} ? {goal} : score) & (total'={ends} ? 0 : total+{face})"

    program = f"""
    module pig
      score : [0..{goal}]; total : [0..{goal}];
      [] score<{goal} -> 1/6 : (total'=0) + {" + ".join(map(thrown, range(2, 7)))};
      [] total>0 -> (score'=score+total) & (total'=0);
    endmodule
    rewards total=0 : 1; endrewards"""
    return solve(program, f"Rmin=? [F score={goal}]", solver, method=method)


def stakes(method, solver, goal=500):
    bets = (f"[] x>={b} & x<={goal - b} -> 18/38 : (x'=x+{b}) + 20/38 : (x'=x-{b});" for b in range(1, goal // 2 + 1))
    program = f"""
    module stakes
      x : [0..{goal}] init 37;
      {" ".join(bets)}
    endmodule"""
    return solve(program, f"Pmax=? [F x={goal}]", solver, method=method)
