"""Algebra, calculus and matrices, each with a right and a wrong step."""

# A step must stay on the line that holds its label.
# ruff: noqa: E501

import pytest

NOTES = {
    "a chain": r"""
        $$(u + 2)^3 = u^3 + 6u^2 + 12u + 8 @holds
        = u^2(u + 6) + 12(u + 1)$$ @wrong
    """,
    "a missing hypothesis": r"""
        $$\sqrt{z^2} = z$$ @wrong
        Now let $z > 0$.
        $$\sqrt{z^2} = z$$ @holds
    """,
    "odd roots": r"""
        $$\sqrt[3]{z^3} = z$$ @holds
        $$\sqrt[3]{z^3} = |z|$$ @wrong
    """,
    "rounding": r"""
        $$\ln 3 \approx 1.10$$ @holds
        $$\ln 3 \approx 1.11$$ @wrong
        $$2^{-12} \approx 2.4 \times 10^{-4}$$ @holds
        $$2^{-12} \approx 2.4 \times 10^{-3}$$ @wrong
        $$\frac{2}{7} \approx 29\%$$ @holds
    """,
    "dots": r"""
        $$1 + 3 + \dots + (2n - 1) = n^2$$ @holds
        $$1 + 2 + \dots + n = \frac{n(n - 1)}{2}$$ @wrong
    """,
    "series and limits": r"""
        For $|q| < 1$,
        $$\sum_{k=1}^\infty q^k = \frac{q}{1 - q}$$ @holds
        $$\lim_{z \to 0^+} z \ln z = 1$$ @wrong
    """,
    "the reach of a derivative": r"""
        $$\frac{d}{dz} \ln(z) \cos(z) = \frac{\cos z}{z} - \ln(z) \sin(z)$$ @holds
        $$\frac{d}{dz} \ln(z) \cos(z) = \frac{\cos z}{z} + \ln(z) \sin(z)$$ @wrong
    """,
    "a derivative by a square": r"""
        $$\frac{\partial}{\partial \sigma^2} \frac{1}{\sigma^2} = -\frac{1}{\sigma^4}$$ @holds
        $$\frac{\partial}{\partial \sigma^2} \ln \sigma = \frac{1}{\sigma^2}$$ @wrong
    """,
    "integrals": r"""
        $$\int_0^1 z^2 \, dz = \left[ \frac{z^3}{3} \right]_0^1$$ @holds
        $$\int z \cos z \, dz = z \sin z + \cos z + C$$ @holds
        $$\int z \cos z \, dz = z \sin z - \cos z + C$$ @wrong
    """,
    "a weight before a bracket multiplies it": r"""
        Take weights $c_i > 0$ and define $L(w) = \sum_{i=1}^n c_i (w - y_i)^2$.
        $$\frac{\partial L}{\partial w} = 2 \sum_{i=1}^n c_i (w - y_i)$$ @holds
    """,
    "optimisers": r"""
        $$\arg\max_\mu e^{-(z - \mu)^2} = \arg\min_\mu (z - \mu)^2$$ @holds
        $$\arg\min_\mu (\mu - 3)^2 = 3$$ @holds
        $$\arg\max_\mu e^{-(z - \mu)^2} = \arg\max_\mu (z - \mu)^2$$ @open
    """,
    "matrices do not commute": r"""
        Let $M$ and $K$ be invertible $n \times n$ real matrices.
        $$(MK)^{-1} = K^{-1} M^{-1}$$ @holds
        $$(MK)^{-1} = M^{-1} K^{-1}$$ @wrong
    """,
    "only matrices have determinants": r"""
        $$\det(F + G) = \det F + \det G$$ @wrong
    """,
    "vectors with properties": r"""
        Let $u$ be a unit vector and $S$ a symmetric matrix.
        $$\|u\|^2 = 1$$ @holds
        $$\nabla_x x^\top S x = 2 S x$$ @holds
        $$\nabla_x x^\top S x = S x$$ @wrong
    """,
    "a recursion of vectors": r"""
        Let $M$ be a matrix, and define $z_{k+1} = M z_k$ for vectors $z_k$.
        $$z_{k+2} = M^2 z_k$$ @holds
    """,
    "the Kronecker delta": r"""
        Define $y_k = e^{z_k} / \sum_j e^{z_j}$.
        $$\frac{\partial y_k}{\partial z_j} = y_k (\delta_{kj} - y_j)$$ @holds
        $$\frac{\partial y_k}{\partial z_j} = y_k (\delta_{kj} + y_j)$$ @wrong
    """,
    "one value of the logistic function is not its definition": r"""
        Let $\sigma$ be the logistic function.
        $$\sigma(0) = \frac12$$ @holds
        $$\sigma(-z) = 1 - \sigma(z)$$ @holds
    """,
    "a constant that the text calls one": r"""
        Here $e$ is a positive constant, and $e^z$ is real.
        $$\ln e = 1$$ @holds
        $$\frac{d}{dz} e^z = e^z$$ @holds
    """,
    "a constant is not redefined": r"""
        $$\pi = \frac{22}{7}$$ @wrong
    """,
    "close to the end of a range": r"""
        For $0 < q < 1$,
        $$-\ln(1 - q) \le 9$$ @wrong
    """,
    "degrees and other logarithms": r"""
        $$\cos 60^\circ = \frac12$$ @holds
        $$\lg 1000 = 3$$ @holds
    """,
    "infinity is no variable": r"""
        Let $0 < z < \infty$. Then
        $$\sum_{k=0}^\infty e^{-kz} = \frac{1}{1 - e^{-z}}$$ @holds
    """,
    "a stated dimension": r"""
        Let $x \in \mathbb{R}^m$. Then
        $$\|x\|_1 \le m \|x\|_\infty$$ @holds
        $$\|x\|_1 \le \|x\|_\infty$$ @wrong
    """,
    "an assumption about a bold vector": r"""
        Suppose that $\mathbf{u}^\top \mathbf{u} = 1$. Then
        $$(\mathbf{u}^\top \mathbf{x}) \mathbf{u}^\top \mathbf{u} = \mathbf{x}^\top \mathbf{u}$$ @holds
    """,
    "a definition through its logarithm": r"""
        $$\ln L = 3 \ln w - w$$ @given
        $$\frac{\partial \ln L}{\partial w} = \frac{3}{w} - 1$$ @holds
    """,
    "a pattern needs more than its last two terms": r"""
        $$1 + 3q + q^2 + 3q^3 + \cdots = \frac{1 + 3q}{1 - q^2}$$ @open
    """,
    "what is not supported stays open": r"""
        $$(2 + i)(2 - i) = 5$$ @open
        $$\operatorname{lambert} z = z - z^2 + z \operatorname{lambert} z$$ @open
    """,
    "a conjugate transpose is no power": r"""
        $$\mathbf{U}^H = \mathbf{U}$$ @open
        $$\mathbf{U}^H \mathbf{U} = \mathbf{U}^2$$ @open
    """,
    "the positive part": r"""
        $$[u]_+ - [-u]_+ = u$$ @holds
        $$(u - 1)^+ = u - 1$$ @wrong
    """,
    "a derivative with a slash": r"""
        $$\partial (u^2 v) / \partial u = 2uv$$ @holds
        $$d(u^3)/du = 3u$$ @wrong
    """,
    "differentials are not products": r"""
        $$d(x^2 y) = 2xy \, dx + x^2 \, dy$$ @open
    """,
    "sums over pairs, and increments": r"""
        $$\left(\sum_{i=1}^n u_i\right)^2 = \sum_{i=1}^n u_i^2 + \sum_{i \ne j} u_i u_j$$ @holds
        $$\left(\sum_{i=1}^n u_i\right)^2 = \sum_{i=1}^n u_i^2 + \sum_{i < j} u_i u_j$$ @wrong
        $$\lim_{\Delta u \to 0} \frac{(u + \Delta u)^2 - u^2}{\Delta u} = 2u$$ @holds
    """,
    "a sum over an ordered pair": r"""
        $$\sum_{1 \le i < j \le n} 1 = \binom{n}{2}$$ @holds
    """,
    "two named quantities share a description": r"""
        The width $u$ and the height $v$ are positive.
        $$\frac{uv}{u + v} < u$$ @holds
    """,
    "a sequence from its first member": r"""
        Let $c_n = c_0 + n h$. @given
        $$\sum_{k=0}^n c_k = (n + 1)(c_0 + c_n) / 2$$ @holds
        $$c_4 + c_0 = 2 c_3$$ @wrong
    """,
    "a quantity has the range that its name implies": r"""
        With mixing weight $w$ and temperature $T$,
        $$w x^2 + (1 - w) y^2 \ge (w x + (1 - w) y)^2$$ @holds
        $$T \log(e^{x/T} + e^{y/T}) \ge x$$ @holds
        $$(w x + (1 - w) y)^2 \ge w x^2 + (1 - w) y^2$$ @wrong
    """,
    "a bound in words": r"""
        Let $u$ be greater than one, and take $v$ in the unit interval.
        $$u^2 > u$$ @holds
        $$v^2 \le v$$ @holds
    """,
    "a probability may be 0 or 1": r"""
        With probability $c$ we stop.
        $$c^2 \le c$$ @holds
        $$c^2 < c$$ @wrong
    """,
    "a subscript on a function is not passed over": r"""
        $$2 \exp_q(x) = \exp_q(x) + \exp(x)$$ @open
    """,
}


@pytest.mark.parametrize("name", NOTES)
def test_verdicts(name, judged):
    judged(NOTES[name])
