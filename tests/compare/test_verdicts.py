from backprop_lab.compare.verdicts import Outcome, judge


def on_a_parabola(rate):
    """Gradient descent on w²/2 multiplies the loss by (1 − rate)² in each update."""
    return Outcome(lr=rate, losses=[(1 - rate) ** (2 * step) for step in range(1, 31)])


def test_on_a_parabola_rates_crawl_then_learn_then_bounce_at_2_and_diverge_above():
    judged = judge(1.0, [on_a_parabola(rate) for rate in (1e-4, 0.01, 0.3, 0.9, 2.0, 2.2)])
    assert judged["verdicts"] == ["crawls", "crawls", "learns", "learns", "bounces", "diverges"]
    assert judged["best"] == 0.9


def test_a_rate_that_jumps_about_is_not_best_for_landing_low():
    steady, lucky = Outcome(lr=1, losses=[0.2] * 12), Outcome(lr=5, losses=[0.3, 0.9, 0.1] * 4)
    assert judge(1.0, [steady, lucky]) == {"verdicts": ["learns", "bounces"], "best": 1}


def test_an_overflow_diverges_however_low_its_loss_was():
    outcomes = [Outcome(lr=1, losses=[0.5]), Outcome(lr=2, losses=[0.1], overflowed=True)]
    assert judge(1.0, outcomes) == {"verdicts": ["learns", "diverges"], "best": 1}


def test_no_rate_is_best_when_none_lowers_the_loss():
    assert judge(1.0, [Outcome(lr=rate, losses=[1.0] * 5) for rate in (0.1, 1)])["best"] is None
