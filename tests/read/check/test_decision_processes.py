"""Reinforcement learning, in several conventions."""

# A step must stay on the line that holds its label.
# ruff: noqa: E501

import pytest

NOTES = {
    "Bellman equations": r"""
        $$V^\pi(s) = \sum_a \pi(a|s) Q^\pi(s, a)$$ @holds
        $$Q^\pi(s, a) = r(s, a) + \gamma \sum_{s'} P(s'|s, a) V^\pi(s)$$ @wrong
        $$V^*(s) = \max_a Q^*(s, a)$$ @holds
    """,
    "states called x": r"""
        $$Q^\pi(x, a) = r(x, a) + \gamma \sum_y P(y|x, a) V^\pi(y)$$ @holds
        $$V^\pi(x) = \max_a Q^\pi(x, a)$$ @wrong
    """,
    "one convention for rewards in a section": r"""
        With $0 < \gamma < 1$, let $G_t = \sum_{k=0}^\infty \gamma^k R_{t+k+1}$.
        $$G_t = R_{t+1} + \gamma G_{t+1}$$ @holds
        $$G_t = R_t + \gamma G_{t+1}$$ @wrong
    """,
    "the score has mean zero": r"""
        Let $b$ be any function.
        $$\mathbb{E}_{a \sim \pi_\theta(\cdot|s)}[b(s) \nabla_\theta \log \pi_\theta(a|s)] = 0$$ @holds
        $$\mathbb{E}_{a \sim \pi_\theta(\cdot|s)}[b(s, a) \nabla_\theta \log \pi_\theta(a|s)] = 0$$ @wrong
    """,
    "a start state in the subscript": r"""
        With $0 < \gamma < 1$,
        $$V^\pi(s) = E_{\tau \sim P^\pi(\tau | s_0 = s)}[\sum_{t=0}^\infty \gamma^t r(s_t, a_t)]$$ @holds
    """,
    "a definition for one policy serves another": r"""
        Let $\eta(\pi) = E_{\tau \sim \pi}[\sum_{t=0}^\infty \gamma^t r(s_t, a_t)]$ with $0 < \gamma < 1$.
        $$\eta(\pi') - \eta(\pi) = E_{\tau \sim \pi'}[\sum_{t=0}^\infty \gamma^t A^\pi(s_t, a_t)]$$ @holds
        $$\eta(\pi') - \eta(\pi) = E_{\tau \sim \pi}[\sum_{t=0}^\infty \gamma^t A^\pi(s_t, a_t)]$$ @wrong
    """,
    "a slip does not change the meaning of a name": r"""
        Let $0 < \gamma < 1$ and $d^\pi(s) := (1 - \gamma) \sum_{t=0}^\infty \gamma^t \Pr(s_t = s)$.
        $$d^\pi(s') = \rho_0(s') + \gamma \sum_{s, a} d^\pi(s) \pi(a|s) P(s'|s, a)$$ @wrong
        $$\sum_s d^\pi(s) = 1$$ @holds
    """,
    "a value that is bootstrapped from is not zero": r"""
        Define $\delta_t = r_t + V(s_{t+1}) - V(s_t)$.
        $$\sum_{t=0}^{T-1} \delta_t = \sum_{t=0}^{T-1} r_t + V(s_T) - V(s_0)$$ @holds
        $$\sum_{t=0}^{T-1} \delta_t = \sum_{t=0}^{T-1} r_t - V(s_T) - V(s_0)$$ @wrong
    """,
    "a value at the horizon says nothing about other times": r"""
        Let $0 < \gamma < 1$, $V_{T+1} = 0$ and $\delta_t = r_t + \gamma V_{t+1} - V_t$.
        $$\delta_T = r_T - V_T$$ @holds
        $$\delta_T = r_T + V_T$$ @wrong
    """,
    "any critic is not zero at the end": r"""
        For any critic $V$, let $\delta_t = r_t + V(s_{t+1}) - V(s_t)$ and $D = \sum_{t=0}^{T-1} \delta_t$.
        $$D = \sum_{t=0}^{T-1} r_t - V(s_0)$$ @wrong
    """,
    "a table of weights": r"""
        Let $\pi_\theta(a|s) = e^{\theta_{s,a}} / \sum_b e^{\theta_{s,b}}$.
        $$\frac{\partial \log \pi_\theta(a|s)}{\partial \theta_{s,a}} = 1 - \pi_\theta(a|s)$$ @holds
        $$\frac{\partial \log \pi_\theta(a|s)}{\partial \theta_{s,a}} = \pi_\theta(a|s)$$ @wrong
    """,
    "optimal values up to a horizon": r"""
        The return is $\sum_{h=0}^{H-1} r_h$.
        $$V_h^*(s) = \max_a \left[ r(s, a) + E_{s' \sim P(s, a)} V_{h+1}^*(s') \right]$$ @holds
        $$V_h^*(s) = \max_a Q_h^*(s, a)$$ @holds
    """,
    "a greedy policy": r"""
        Let $0 < \gamma < 1$ and $\pi'(s) = \arg\max_a Q^\pi(s, a)$.
        $$V^{\pi'}(s) \ge V^\pi(s)$$ @holds
        $$V^{\pi'}(s) \le V^\pi(s)$$ @wrong
    """,
    "π is still a number under a root": r"""
        Let $\pi(a|s)$ be a distribution.
        $$\int_{-\infty}^\infty e^{-u^2 / 2} du = \sqrt{2 \pi}$$ @holds
    """,
    "a policy up to its normaliser": r"""
        Let $\pi_\theta(a|s) \propto e^{\theta \phi(s, a)}$.
        $$\nabla_\theta \log \pi_\theta(a|s) = \phi(s, a) - \sum_b \pi_\theta(b|s) \phi(s, b)$$ @holds
        $$\nabla_\theta \log \pi_\theta(a|s) = \phi(s, a) + \sum_b \pi_\theta(b|s) \phi(s, b)$$ @wrong
    """,
    "visits from a given start": r"""
        With $0 < \gamma < 1$, define $d^\pi_{s_0}(s) := \sum_{t=0}^\infty \gamma^t \Pr(s_t = s \mid s_0)$.
        $$V^\pi(s_0) = \sum_{s, a} d^\pi_{s_0}(s) \pi(a|s) r(s, a)$$ @holds
    """,
    "a letter for the number of actions": r"""
        $$\frac{1}{m} \sum_a (Q^\pi(s, a) - V^\pi(s)) = \frac{1}{m} \sum_a Q^\pi(s, a) - V^\pi(s)$$ @holds
    """,
    "an equation for a standard value is a claim": r"""
        With $0 < \gamma < 1$, define
        $$v_\pi(s) = \mathbb{E}_\pi[G_{t+1} \mid S_t = s]$$ @wrong
    """,
    "a stopped gradient": r"""
        $$\nabla_\theta \frac{\pi_\theta(y)}{\operatorname{sg}(\pi_\theta(y))} = \nabla_\theta \log \pi_\theta(y)$$ @holds
    """,
    "a second policy under another letter": r"""
        With $0 < \gamma < 1$,
        $$\sum_a \mu(a|s) A^\mu(s, a) = 0$$ @holds
        $$\sum_a \pi(a|s) A^\mu(s, a) = 0$$ @wrong
    """,
    "dynamics with the action as a subscript": r"""
        $$Q^\pi(s, a) = r(s, a) + \gamma \sum_{s'} P_a(s'|s) V^\pi(s')$$ @holds
    """,
    "a defined mean of a drawn group": r"""
        Let $\bar r = \frac1K \sum_{j=1}^K r(y_j)$.
        $$E_{y_1, \dots, y_K \sim \pi}[\bar r] = E_{y \sim \pi}[r(y)]$$ @holds
    """,
    "two draws from one policy": r"""
        Let $r$ be any function.
        $$E_{y_1, y_2 \sim \pi_\theta(\cdot|x)}[r(x, y_2) \nabla \log \pi_\theta(y_1|x)] = 0$$ @holds
        $$E_{y_1, y_2 \sim \pi_\theta(\cdot|x)}[r(x, y_1) \nabla \log \pi_\theta(y_1|x)] = 0$$ @wrong
    """,
    "an objective that is stated under its maximum": r"""
        $$\max_\theta J(\pi_\theta) = \mathbb{E}_{\tau \sim \pi_\theta}\left[\sum_{t=0}^\infty \gamma^t r_t\right]$$ @holds
        $$J(\pi_\theta) - J(\pi_{\theta_\text{prev}}) = \frac{1}{1-\gamma} \mathbb{E}_{s \sim d^{\pi_\theta} \atop a \sim \pi_\theta}[A^{\pi_\text{prev}}(s, a)]$$ @holds
    """,
    "the Bellman equation in matrix form": r"""
        A policy $\pi(a \mid s)$ has
        $$v^\pi = r^\pi + \gamma P^\pi v^\pi$$ @holds
        $$v^\pi = (I - \gamma P^\pi)^{-1} r^\pi$$ @holds
        $$v^\pi = \gamma r^\pi + P^\pi v^\pi$$ @wrong
    """,
    "numbered actions": r"""
        $$\sum_{a=1}^K \pi(a \mid s) q_\pi(s, a) = v_\pi(s)$$ @holds
        $$\sum_{a=1}^K \left(\pi(a \mid s) - \frac1K\right) = 0$$ @holds
        $$\frac1K \sum_{a=1}^K q_\pi(s, a) = v_\pi(s)$$ @wrong
    """,
    "a definition hides a token that is drawn": r"""
        $$u_t = \log \frac{\pi_\theta(y_t \mid x, y_{<t})}{\pi_0(y_t \mid x, y_{<t})}$$ @given
        $$\mathbb{E}_{y_t \sim \pi_\theta(\cdot \mid x, y_{<t})}[e^{-u_t}] = 1$$ @holds
    """,
    "conditions that only say how the process runs": r"""
        $$v_\pi(s) = \mathbb{E}\left[\sum_{k=0}^\infty \gamma^k R_{t+k+1} \mid S_t = s, A_{t:\infty} \sim \pi\right]$$ @holds
    """,
    "the n-step return and the λ-return share a letter": r"""
        $$G_t^n = \sum_{k=1}^n \gamma^{k-1} r_{t+k} + \gamma^n V(s_{t+n})$$ @given
        $$G_t^\lambda = (1 - \lambda) \sum_{n=1}^\infty \lambda^{n-1} G_t^n$$ @given
        $$G_t^\lambda = r_{t+1} + \gamma (1 - \lambda) V(s_{t+1}) + \gamma \lambda G_{t+1}^\lambda$$ @holds
    """,
    "the dynamics carry the state and the action below": r"""
        $$Q^\pi(s, a) = R(s) + \gamma \sum_{s'} P_{sa}(s') V^\pi(s')$$ @holds
        $$V^\pi(s) = R(s) + \gamma \sum_{s'} P_{s\pi(s)}(s') V^\pi(s')$$ @holds
    """,
    "a range for the rewards": r"""
        Let $r : S \times A \to [0, 1]$. @given
        $$0 \le Q^\pi(s, a) \le \frac{1}{1 - \gamma}$$ @holds
    """,
    "what may be a soft value or a label is not refuted": r"""
        $$V^\pi(s) = \sum_a \pi(a|s) (Q^\pi(s, a) - \alpha \log \pi(a|s))$$ @open
        $$\sum_a \pi(a|s) A_\pi^C(s, a) = 0$$ @open
    """,
    "every arrangement of a transition's letters": r"""
        $$Q^\pi(s,a) = \sum_{s'} P^a_{ss'} [R^a_{ss'} + \gamma V^\pi(s')]$$ @holds
        $$Q^\pi(s,a) = r_{sa} + \gamma \sum_{s'} p_{s,s'}(a) V^\pi(s')$$ @holds
        $$Q^\pi(s,a) = r(s,a) + \gamma \int V^\pi(s') P(ds' \mid s,a)$$ @holds
        $$Q^\pi(s,a) = \sum_{s'} P^a_{s's} [R^a_{ss'} + \gamma V^\pi(s')]$$ @wrong
        $$Q^\pi(s,a) = r(s,a) + \gamma V^\pi(s')$$ @given
    """,
    "a stationary distribution, and a divergence that hides a mean": r"""
        $$d^\pi(s') = \sum_{s,a} d^\pi(s) \pi(a|s) P(s'|s,a)$$ @open
        $$E_{s \sim \nu, a \sim \pi}[\log \pi(a|s) - \log \pi_0(a|s)] = KL(\pi \| \pi_0)$$ @open
    """,
    "a recursion backwards in time": r"""
        $$u_t = r_t + \gamma (1 - \lambda) W(s_{t+1}) + \gamma \lambda u_{t+1}$$ @given
        $$u_t - r_t = \gamma (1 - \lambda) W(s_{t+1}) + \gamma \lambda (r_{t+1} + \gamma (1 - \lambda) W(s_{t+2}) + \gamma \lambda u_{t+2})$$ @holds
        $$u_t - r_t = \gamma (1 - \lambda) W(s_{t+1}) + \gamma \lambda (r_{t+1} + \gamma (1 - \lambda) W(s_{t+2}) + \gamma u_{t+2})$$ @wrong
    """,
    "only the last action is averaged over": r"""
        Let $y_t = R_{t+1} + \gamma Q(S_{t+1}, A_{t+1})$.
        $$E_{A_{t+1} \sim \pi}[y_t] = R_{t+1} + \gamma \sum_a \pi(a \mid S_{t+1}) Q(S_{t+1}, a)$$ @holds
    """,
    "a matrix equation without a policy": r"""
        $$v = R + \gamma P v$$ @holds
        $$v = (I + \gamma P)^{-1} R$$ @wrong
    """,
    "the transition as an operator": r"""
        $$Q^\pi(s, a) = r(s, a) + \gamma [P V^\pi](s, a)$$ @holds
    """,
    "tokens are actions": r"""
        Let $b$ be any function.
        $$\log \pi_\theta(o \mid q) = \sum_{t=1}^{|o|} \log \pi_\theta(o_t \mid q, o_{<t})$$ @holds
        $$E_{o \sim \pi_\theta}[\sum_{t=1}^T b(q, o_{<t}) \nabla \log \pi_\theta(o_t \mid q, o_{<t})] = 0$$ @holds
        $$E_{o \sim \pi_\theta}[\sum_{t=1}^T b(q, o_{\le t}) \nabla \log \pi_\theta(o_t \mid q, o_{<t})] = 0$$ @wrong
    """,
    "an index that counts the steps left": r"""
        $$V_0^\pi(s) = 0$$ @given
        $$V_h^\pi(s) = \sum_a \pi(a|s) (r(s,a) + \sum_{s'} P(s'|s,a) V_{h+1}^\pi(s'))$$ @open
    """,
    "an undefined advantage is no constant": r"""
        $$E_{\tau \sim \pi_\theta}[\sum_{t=0}^T \nabla \log \pi_\theta(a_t|s_t) \hat A_t] = 0$$ @open
        $$E_{\tau \sim \pi_\theta}[\sum_{t=0}^T r_t \delta_t] = \sum_{t=0}^T E_{\tau \sim \pi_\theta}[r_t \delta_t]$$ @holds
        $$E_{a \sim \pi_\theta}[\nabla \log \pi_\theta(a|s) A] = 0$$ @open
        $$E_{a \sim \pi_\theta}[\nabla \log \pi_\theta(a|s) A] = \sum_a \nabla \pi_\theta(a|s) A$$ @holds
    """,
    "a raised counter numbers the sweeps": r"""
        With rewards $r(s, a)$ and discount $\gamma$, a sweep gives
        $$V^{n+1}(s) = \max_a [r(s, a) + \gamma \sum_{s'} P(s' | s, a) V^n(s')]$$ @given
    """,
    "a control space in a sentence": r"""
        Take $y_1, \dots, y_m$ i.i.d.\ from $\pi_\theta(\cdot | x)$.
        $$\mathbb{E}[\sum_{i=1}^m \nabla \log \pi_\theta(y_i | x)] = 0$$ @holds
    """,
    "a definition is not stretched to save a step": r"""
        Let $h(s) = \sum_a \nabla_\theta \pi_\theta(a | s) Q^{\pi_\theta}(s, a)$.
        $$\nabla_\theta V^{\pi_\theta}(s) = h(s)$$ @open
    """,
    "a second start or kernel is another distribution": r"""
        $$\mathbb{E}_{s_0 \sim \mu}[V^\pi(s_0)] = \mathbb{E}_{s_0 \sim \nu}[V^\pi(s_0)]$$ @open
        $$\sum_{s'} P(s' | s, a) V^\pi(s') = \sum_{s'} P'(s' | s, a) V^\pi(s')$$ @open
    """,
    "expectations in two models are not merged": r"""
        $$\mathbb{E}_{\pi, P}[r(s_t, a_t)] = \mathbb{E}_{\pi, \hat{P}}[r(s_t, a_t)]$$ @open
    """,
    "the best action depends on the time": r"""
        $$V^*_h(s) = Q^*_h(s, \pi^*_h(s))$$ @holds
    """,
    "a gradient of the policy is not stretched over the advantage": r"""
        $$\sum_a \nabla \pi_\theta(a | s) (Q^\pi(s, a) - V^\pi(s)) = 2 \sum_a \nabla \pi_\theta(a | s) (Q^\pi(s, a) - V^\pi(s))$$ @wrong
    """,
    "one case of a defined span is a claim": r"""
        Let $G_{t:t+n} = \sum_{k=0}^{n-1} \gamma^k R_{t+k+1} + \gamma^n V(S_{t+n})$. @given
        $$G_{t:t+2} = R_{t+1} + \gamma R_{t+2} + \gamma^2 V(S_{t+1})$$ @wrong
    """,
    "a reward-to-go is not the reward": r"""
        Let $r_t(\tau) = \sum_{k=t}^T r(s_k, a_k)$. @given
        $$\mathbb{E}_{\tau \sim \pi}[r(\tau)] = \mathbb{E}_{\tau \sim \pi}[r_1(\tau) + 0 \sum_{t=1}^T r(s_t, a_t)]$$ @holds
    """,
    "one case of a quantity of the policy does not fix the rest": r"""
        Let $\kappa^\pi(s, s', 1) = \sum_a \pi(a | s) P(s' | s, a)$. @given
        $$\sum_{s'} \kappa^\pi(s, s', 2) V^\pi(s') = \sum_{s'} \sum_{s''} \kappa^\pi(s, s', 1) \kappa^\pi(s', s'', 1) V^\pi(s'')$$ @open
    """,
}


@pytest.mark.parametrize("name", NOTES)
def test_verdicts(name, judged):
    judged(NOTES[name])
