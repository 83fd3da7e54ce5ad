//! Both ends of the Universal Game Interface, for Lines of Action.
