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
    "a subscript makes a new random variable": r"""
        For random variables $X$ and $W$ and a constant $c$, put $X_c = X + c W$. @given
        $$E[X_c] = E[X] + c E[W]$$ @holds
        $$E[X_c] = E[X]$$ @wrong
    """,
    "one member of a family needs no independence": r"""
        Let $T_n$ be a random variable.
        $$E[(T_n - 1)^2] = E[T_n^2] - 1$$ @wrong
    """,
    "a variance is named by a letter with a range": r"""
        Let $Y_1, \dots, Y_m$ be i.i.d. with $\mathrm{Var}(Y_j) = \sigma^2$, where $\sigma > 0$. @given
        $$\mathrm{Var}(Y_1 + \dots + Y_m) = m \sigma^2$$ @holds
    """,
    "Bayes' rule for weights": r"""
        $$p(\theta \mid y) = \frac{p(y \mid \theta) p(\theta)}{p(y)}$$ @holds
        $$p(y) = \int p(y \mid \theta) p(\theta) \, d\theta$$ @holds
        $$p(\theta \mid y) = \frac{p(y \mid \theta) p(y)}{p(\theta)}$$ @wrong
    """,
    "what a Bayesian model may assume": r"""
        $$p(z \mid y) = \int p(z \mid \theta) p(\theta \mid y) \, d\theta$$ @open
        $$p(\theta \mid y) = \frac{p(y \mid \theta) \pi(\theta)}{p(y)}$$ @open
    """,
    "an expectation without brackets, and a law in words": r"""
        Let $U$ be a random variable, equal to $2$ with probability one half.
        $$E \exp(2U) = E (e^U)^2$$ @holds
        $$E U^2 = 2 E U$$ @open
    """,
    "two variables share one stated law": r"""
        Let $u, v \sim \mathcal{N}(0, 1)$ be independent. @given
        $$\mathrm{Var}(u + 2v) = 5$$ @holds
    """,
    "a probability is a factor of its own bracket": r"""
        The distribution $p(x)$ of a coin has bias $p$.
        $$\frac1p + \frac{1}{1-p} = \frac{1}{p(1-p)}$$ @holds
    """,
    "angle brackets, bits, and a density at a random value": r"""
        $$\langle (X - 1)^2 \rangle = \langle X^2 \rangle - 2 \langle X \rangle + 1$$ @holds
        $$-\log \frac18 = 3 \text{ bits}$$ @holds
        $$E_q[\log q(Z) - \log p(Z)] = \sum_z q(z) \log \frac{q(z)}{p(z)}$$ @holds
    """,
    "one letter for several variables": r"""
        $$p(z_2 \mid z_1, z_0) = \frac{p(z_1 \mid z_2, z_0) p(z_2 \mid z_0)}{p(z_1 \mid z_0)}$$ @holds
        $$p(z_2 \mid z_1, z_0) = p(z_2 \mid z_1)$$ @open
    """,
    "letters that have their customary meaning": r"""
        $$\mathrm{Var}(Y) = E[Y^2] - \mu_Y^2$$ @holds
        $$\mathrm{Var}(Y) = E[Y^2] + \mu_Y^2$$ @wrong
        $$\sum_{j=1}^m (z_j - \bar z)^2 = \sum_{j=1}^m z_j^2 - m \bar z^2$$ @holds
        $$p^2 + 2pq + q^2 = 1$$ @holds
    """,
    "a letter with a stated range has no customary meaning": r"""
        Let $Z$ be standard normal and $\sigma > 0$.
        $$E[(\sigma Z)^4] = 3 \sigma^2$$ @wrong
    """,
    "events as conditions and in indicators": r"""
        $$E[Y] = E[Y \mid B] P(B) + E[Y \mid B^c] P(B^c)$$ @holds
        $$E[1_B] = P(B)$$ @holds
        $$E[Y] = \sum_{j=0}^\infty j P(Y = j)$$ @open
    """,
    "a gradient shows what depends on the weights": r"""
        $$\sum_z g(z) \nabla_\phi q(z) = \sum_z g(z) q(z) \nabla_\phi \log q(z)$$ @holds
        $$\sum_z g(z) \nabla_\phi q(z) = \sum_z g(z) \nabla_\phi \log q(z)$$ @wrong
    """,
    "a function without its argument is not taken for a constant": r"""
        $$E_{z \sim p}[f g] = E_{z \sim p}[f] E_{z \sim p}[g]$$ @open
        $$\max_j (f + g) = \max_j f + \max_j g$$ @open
        $$\nabla_w \log p(y, z) = \nabla_w \log p(y) - \nabla_w \log p(z \mid y)$$ @open
    """,
    "a named law as a density": r"""
        Let $q = \mathcal{N}(0, s^2)$. @given
        $$\log q(z) - \log q(0) = -\frac{z^2}{2 s^2}$$ @holds
    """,
    "independence in pairs": r"""
        The events $A$, $B$ and $C$ are pairwise independent.
        $$P(B \cap C) = P(B) P(C)$$ @holds
        $$P(A \mid B \cap C) = P(A)$$ @open
    """,
    "a standard deviation": r"""
        Let $Y$ have mean $m$ and standard deviation $s$.
        $$E[(Y - m)^2] = s^2$$ @holds
        $$SD(-2Y) = 2s$$ @holds
    """,
    "what may be noise is no constant": r"""
        $$\mathrm{Var}(X + N) = \mathrm{Var}(X)$$ @open
        $$E[N X] = N E[X]$$ @holds
    """,
    "a subscript names another law than the stated one": r"""
        Let $w(x) = p(x) / q(x)$, and draw $X \sim q$.
        $$\sum_x \frac{p(x)^2}{q(x)} = \mathbb{E}_p[w(X)]$$ @holds
        $$\sum_x \frac{p(x)^2}{q(x)} = \mathbb{E}_p[w(X)^2]$$ @wrong
    """,
    "stated moments": r"""
        Let $U$ and $W$ be independent with means $1$ and $2$ and standard deviations $3$ and $4$.
        $$Var(U + W) = 25$$ @holds
        Suppose that $E[X] = 2$. @given
        $$E[3X - 1] = 5$$ @holds
    """,
    "a law named in words before its parameters": r"""
        Let $K$ have the binomial $(m, p)$ distribution.
        $$E[K] = mp$$ @holds
        $$Var(K) = mp$$ @wrong
    """,
    "a law limits its parameters": r"""
        Let $X \sim \mathrm{Bin}(r, q)$, $Y \sim \mathrm{Poisson}(c)$ and $Z \sim U(a, b)$.
        $$E[X] = rq$$ @holds
        $$E[Y^2] \ge c^2$$ @holds
        $$E[Z] \le b$$ @holds
        $$E[Z] \le a$$ @wrong
    """,
    "a law in plain letters": r"""
        Let $X \sim Binomial(n, p)$, and let $Y$ be geometric with parameter $q$.
        $$E[X] = np$$ @holds
        $$E[Y] = 1 / q$$ @holds
    """,
    "a mean inside a mean draws afresh": r"""
        $$\mathbb{E}_{z \sim q}[(h(z) - \mathbb{E}[h(z)])^2] = \mathbb{E}_{z \sim q}[h(z)^2] - \mathbb{E}_{z \sim q}[h(z)]^2$$ @holds
    """,
    "a family numbered from zero": r"""
        Let $X_0, X_1, X_2$ be i.i.d.
        $$E[X_0 X_1] = E[X_2]^2$$ @holds
    """,
    "two versions of an operator are not merged": r"""
        $$\mathbb{E}_{\theta_0}[X^2] = \mathbb{E}_{\theta_1}[X^2]$$ @open
        $$H_p(X) = H_q(X)$$ @open
        $$\mathbb{E}_X[XY] = \mathbb{E}_Y[XY]$$ @open
    """,
    "two hypotheses are two measures": r"""
        $$2 P_0(X = 1) = P_0(X = 1) + P_1(X = 1)$$ @open
    """,
    "a mean of one half is not zero": r"""
        Let $X$ have mean 0.5.
        $$E[2X] = 1$$ @holds
    """,
    "a mean under another law is not the mean": r"""
        Suppose that $E_q[X] = 2$. @given
        $$2 E[X] = 4$$ @open
    """,
    "a mean belongs to its own variable": r"""
        Let $X$ be random and let $Y$ have mean $2$.
        $$2 E[X] = 4$$ @open
    """,
}


@pytest.mark.parametrize("name", NOTES)
def test_verdicts(name, judged):
    judged(NOTES[name])
