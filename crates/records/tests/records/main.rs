//! Every format, as we write it and as people save it.

mod formats;
mod games_csv;
mod lists;
mod notes;
mod positions;
mod rated;
mod round_trip;
