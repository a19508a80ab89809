//! Keeps tokens and private keys in tool output from the model.
