//! Data, standard blocks and the environment.
