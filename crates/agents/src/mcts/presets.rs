//! The literature's searches, each a few keys. Constants for results from −1 to 1 are halved.

use crate::config::Bundle;

const fn on_textbook(name: &'static str, summary: &'static str, keys: &'static str) -> Bundle {
    Bundle { name, summary, base: "textbook", keys }
}

pub(super) static PRESETS: [Bundle; 11] = [
    on_textbook(
        "ucb1-tuned",
        "Auer, Cesa-Bianchi and Fischer 2002",
        "select=q + c * sqrt(ln(parent_n) / n * min(0.25, variance + sqrt(2 * ln(parent_n) / n))),\
         const.c=1",
    ),
    on_textbook(
        "rave",
        "Gelly and Silver 2011",
        "select=q + (amaf - q) * amaf_n / max(1, amaf_n + n + bias * amaf_n * n) \
         + c * sqrt(ln(parent_n) / max(1, n)),const.bias=0.00001,const.c=0.2,unvisited=formula",
    ),
    on_textbook(
        "grave",
        "Cazenave 2015",
        "select=q + (grave - q) * grave_n / max(1, grave_n + n + bias * grave_n * n) \
         + c * sqrt(ln(parent_n) / max(1, n)),const.bias=0.00001,const.c=0.2,unvisited=formula",
    ),
    on_textbook(
        "progressive-bias",
        "Chaslot et al. 2008",
        "select=q + c * sqrt(ln(parent_n) / n) + w * static_q / (n + 1),const.c=0.707,const.w=10",
    ),
    on_textbook(
        "progressive-history",
        "Nijssen and Winands 2011",
        "select=q + c * sqrt(ln(parent_n) / n) + w * history / ((1 - q) * n + 1),\
         const.c=0.707,const.w=3",
    ),
    on_textbook(
        "pn-mcts",
        "Kowalski et al. 2024",
        "select=q + c * sqrt(ln(parent_n) / n) + w * (1 - pn_rank / moves),\
         const.c=0.707,const.w=0.5,solver=true",
    ),
    on_textbook("mast", "Finnsson and Björnsson 2008", "playout=mast"),
    on_textbook("nst", "Tak, Winands and Björnsson 2012", "playout=nst"),
    on_textbook(
        "mc-loa",
        "Winands, Björnsson and Saito 2010",
        "playout=mixed,playout_moves=7,cutoff_points=400",
    ),
    Bundle {
        name: "gumbel",
        summary: "Danihelka et al. 2022",
        base: "default",
        keys: "policy=true,sharpness=1,root=gumbel,select=improved_policy - n / parent_n,\
               unvisited=formula",
    },
    on_textbook(
        "unbounded-minimax",
        "Cohen-Solal 2020",
        "select=minimax_q,unvisited=formula,cutoff=0,solver=true",
    ),
];
