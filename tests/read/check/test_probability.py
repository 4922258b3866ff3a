"""Random variables, events and information."""

# A step must stay on the line that holds its label.
# ruff: noqa: E501

import pytest

NOTES = {
    "independence must be stated": r"""
        $$\mathbb{E}[XY] = \mathbb{E}[X] \, \mathbb{E}[Y].$$ @wrong
        Now suppose that $X$ and $Y$ are independent.
        $$\mathbb{E}[XY] = \mathbb{E}[X] \, \mathbb{E}[Y]$$ @holds
    """,
    "in Chinese": r"""
        设事件 $A$ 与 $B$ 相互独立，则
        $$P(A \cap B) = P(A) P(B)$$ @holds
        $$P(A \cup B) = P(A) + P(B)$$ @wrong
    """,
    "in Russian": r"""
        Пусть $X$ и $Y$ --- независимые случайные величины. Тогда
        $$D(X - Y) = D(X) + D(Y)$$ @holds
        $$D(X - Y) = D(X) - D(Y)$$ @wrong
    """,
    "a sample mean": r"""
        Let $X_1, \dots, X_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$.
        $$\mathbb{E}\left[\frac1n \sum_{i=1}^n X_i\right] = \mu$$ @holds
        $$\operatorname{Var}\left(\frac1n \sum_{i=1}^n X_i\right) = \frac{\sigma^2}{n^2}$$ @wrong
    """,
    "a square after round brackets": r"""
        Let $Z$ be an r.v. with mean $m$.
        $$E(Z - m)^2 = E(Z^2) - m^2$$ @holds
    """,
    "conditioning": r"""
        $$p(x \mid y) = \frac{p(y \mid x) p(x)}{p(y)}$$ @holds
        $$\mathbb{E}[\mathbb{E}[X \mid Y]] = \mathbb{E}[Y]$$ @wrong
    """,
    "membership of a set": r"""
        $$P(X \in B) = \mathbb{E}[\mathbb{1}\{X \in B\}]$$ @holds
        $$P(X \notin B) = P(X \in B) - 1$$ @wrong
    """,
    "named distributions": r"""
        Let $K \sim \mathrm{Poisson}(\lambda)$ with $\lambda > 0$.
        $$\mathbb{E}[K^2] = \lambda + \lambda^2$$ @holds
        $$\mathbb{E}[K^2] = \lambda^2$$ @wrong
    """,
    "an unknown distribution is not an arbitrary one": r"""
        Let $X \sim \mathrm{Gumbel}(0, 1)$.
        $$\operatorname{Var}(X) = \mathbb{E}[X]^0 \frac{\pi^2}{6}$$ @open
    """,
    "a capital letter under two laws": r"""
        $$\mathbb{E}_{X \sim p}[f(X)] = \mathbb{E}_{X \sim q}\left[\frac{p(X)}{q(X)} f(X)\right]$$ @holds
        $$\mathbb{E}_{X \sim p}[f(X)] = \mathbb{E}_{X \sim q}\left[\frac{q(X)}{p(X)} f(X)\right]$$ @wrong
    """,
    "information": r"""
        $$D_{KL}(p \| q) = H(p, q) - H(p)$$ @holds
        $$I(X; Y) = H(X) - H(Y \mid X)$$ @wrong
    """,
    "a definition about whole variables": r"""
        Define $c(X, Y) = \mathbb{E}[XY] - \mathbb{E}[X] \mathbb{E}[Y]$.
        $$c(2X + 1, Y) = 2 c(X, Y)$$ @holds
    """,
    "a law in words": r"""
        Let $B$ be a Bernoulli random variable with parameter $0 < q < 1$.
        $$\operatorname{Var}(B) = q(1 - q)$$ @holds
        $$\mathbb{E}[B^2] = q^2$$ @wrong
    """,
    "a law that is listed": r"""
        Let $X \in \{0, 4\}$ with $P(X = 4) = \theta^2$, where $0 < \theta < 1$.
        $$\frac{d}{d\theta} \mathbb{E}[X] = 8 \theta$$ @holds
        $$\mathbb{E}[X^2] = 4 \theta^2$$ @wrong
    """,
    "a law that only the other side shows": r"""
        $$\nabla_\theta \mathbb{E}[f(x)] = \int f(x) \nabla_\theta p_\theta(x) dx @holds
        = \mathbb{E}[f(x) \nabla_\theta p_\theta(x)]$$ @wrong
    """,
    "samples beside their variable": r"""
        $$\frac1N \sum_{i=1}^N \mathbb{E}[x_i] = \mathbb{E}[X]$$ @holds
    """,
    "two variables with one law": r"""
        $U$ and $W$ are independent and identically distributed.
        $$\mathbb{E}[(U - W)^2] = 2 \operatorname{Var}(U)$$ @holds
        $$\mathbb{E}[UW] = \mathbb{E}[U^2]$$ @wrong
    """,
    "a second clause about the same variable": r"""
        The noise $W$ has mean zero and variance $v$, and is independent of $X$.
        $$\mathbb{E}[(X + W)^2] = \mathbb{E}[X^2] + v$$ @holds
    """,
    "no condition is dropped": r"""
        $$\operatorname{Var}(Y) = \mathbb{E}[\operatorname{Var}(Y \mid M)] + \operatorname{Var}(\mathbb{E}[Y \mid M])$$ @holds
        $$\operatorname{Var}(Y) = \mathbb{E}[\operatorname{Var}(Y \mid M)]$$ @wrong
    """,
    "without brackets": r"""
        $$\operatorname{Cov}(X, Y) = E XY - E X \, E Y$$ @holds
    """,
    "a property that is not modelled": r"""
        The variables $X$ and $Y$ take few values and are uncorrelated.
        $$\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]$$ @open
    """,
    "E as an energy": r"""
        Define $Z = \sum_x e^{-E_\theta(x)}$ and $p(x) = e^{-E_\theta(x)} / Z$.
        $$\nabla_\theta \log Z = -\mathbb{E}_{x \sim p}[\nabla_\theta E_\theta(x)]$$ @holds
    """,
    "the likelihood of a sample": r"""
        $$p(\mathcal{D} \mid w) = \prod_{j=1}^m p(y_j \mid w)$$ @given
        $$\ln p(\mathcal{D} \mid w) = \sum_{j=1}^m \ln p(y_j \mid w)$$ @holds
        $$\ln p(\mathcal{D} \mid w) = \prod_{j=1}^m \ln p(y_j \mid w)$$ @wrong
    """,
    "the other side may be the formula of a distribution": r"""
        $$\prod_{j=1}^m p(y_j \mid w) = \prod_{j=1}^m w e^{-w y_j}$$ @open
    """,
}


@pytest.mark.parametrize("name", NOTES)
def test_verdicts(name, judged):
    judged(NOTES[name])
