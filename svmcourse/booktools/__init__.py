"""Other names for `svmcourse.book`, which instructors' copies of the course use."""
