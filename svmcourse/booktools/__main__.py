from svmcourse.book.__main__ import main

main()
